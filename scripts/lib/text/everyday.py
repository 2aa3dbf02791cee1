"""Words that turn up in any request to a coding agent, whatever it is about."""

from __future__ import annotations

from .terms import stem

_ENGLISH = """
add after again ahead all already always another any app back bad before best better between both bug build
call case change check class code come continue create current day default different done down each else end
error even every example explain fail feature field file find first fix function get give go good happen
help implement instead issue just keep know last let like line list little long look make many maybe mean
method module more most move much must name need never new next now number off ok okay old once one only
other out over own page part pass problem project put read really refactor remove result return right run
same say script see set show simple small something start still stop support sure take tell test thank thing
think time try two type under until up update use user value variable want way well while without work write
wrong yes
"""
_CHINESE = """
代码 函数 文件 方法 变量 功能 问题 错误 报错 测试 运行 执行 修改 添加 增加 删除 实现 生成 创建 使用
支持 需要 可以 应该 现在 时候 用户 页面 显示 返回 看看 一下 帮我 解释 继续 失败 成功
优化 检查 处理 数据 时间 项目 内容 改成 改为 不能 没有 如果 然后
"""
_TERMS = frozenset(map(stem, (_ENGLISH + _CHINESE).split()))


def is_everyday(term: str) -> bool:
    return term in _TERMS or term.isdigit() or len(term) == 1
