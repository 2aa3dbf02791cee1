"""The wording that gives a note's type away, in English and Chinese.

Cues are plain lower-case text, so nothing has to be compiled. `_` stands for a space or any punctuation,
`*` for any words between, and `^` for the start of the text. An English cue starts at a word.
"""

# What people put before a colon to name the type themselves.
LABELS = {
    "preference": "preference pref 偏好 习惯",
    "fact": "fact fyi 事实",
    "lesson": "lesson lessons lesson_learned lessons_learned learned til gotcha pitfall takeaway tip "
    "postmortem 教训 经验 踩坑 踩坑记录 坑 复盘 经验教训",
    "reminder": "reminder remind 提醒 备忘",
    "decision": "decision decided adr conclusion 决定 决策 结论",
    "risk": "risk warning caution danger blocker concern 风险 警告 隐患 阻塞 注意",
    "constraint": "constraint rule requirement policy invariant 约束 规则 规定 限制 要求 规范",
    "glossary": "glossary term definition terminology 术语 定义 名词解释",
    "source": "source reference ref docs link see spec 参考 资料 来源 文档 链接 参考资料",
    "todo": "todo to_do fixme action_item follow_up 待办",
    "progress": "progress status done 进展 进度 当前进展 已完成",
    "next": "next next_step next_steps next_up 下一步",
    "overview": "goal overview 目标 当前目标",
    "scope": "scope 范围",
    "stage": "stage phase 阶段 当前阶段",
}

# For each type: cues that nearly settle it, cues that point to it, and cues that only lean to it.
CUES = {
    "preference": (
        """i_prefer i_d_prefer i_would_prefer i_d_rather i_would_rather i_like i_love i_hate i_dislike
        i_favo i_don_t_like i_do_not_like my_preference my_favo my_preferred i_m_used_to i_always
        i_never i_usually i_tend_to i_personally i_really_like i_can_t_stand user_prefers user_likes
        user_dislikes user_hates ^prefers_ i_find_it i_find_*easier i_enjoy i_m_a_fan i_m_not_a_fan
        ask_me_before ask_me_first works_best_for_me 我习惯 我喜欢 我更喜欢 我偏好 我倾向 我更倾向
        我不喜欢 我讨厌 我的习惯 我个人 我比较喜欢 我偏爱 我更愿意 我一般 我通常 我不爱 用户喜欢
        用户偏好 用户习惯 用户不喜欢 我不太喜欢 我不习惯 我更习惯 我不想 我更希望 跟我说 跟我确认""",
        """prefer i_want i_don_t_want user_wants call_me_ ask_me tell_me show_me give_me ^answer_
        ^reply_ ^respond_ likes_ dislikes_ ^please_*my_ ^please_*me_ ^i_use_ ^keep_*answers
        ^keep_*replies ^keep_*responses ^keep_*explanations ^write_*for_me my_editor my_shell with_me_
        to_me_ user_*wants for_me_ ^when_you_ i_read_ i_have_to_read 偏好 喜欢 我希望 用户希望 叫我 问我
        回复我 回答我 请用 回答时 回复时 跟我 给我 帮我 我用 我平时""",
        "^please_ concise terse 简洁 尽量",
    ),
    "reminder": (
        """remind_me remind_us ^remind_ remember_to_ don_t_forget do_not_forget 提醒我 别忘 不要忘 记得
        ^提醒""",
        """by_monday by_tuesday by_wednesday by_thursday by_friday tomorrow next_monday next_tuesday
        next_wednesday next_thursday next_friday next_week next_month is_due deadline end_of_the_month
        end_of_month end_of_the_week before_monday before_friday this_friday tonight needs_renewing
        before_the_release before_the_demo renew_ before_then 明天 后天 下周 下个月 月底 截止 周五前
        周五之前 今晚 周一前 周三前 周四前 号之前 号前 日前""",
        "renew expires_on on_monday on_tuesday on_wednesday on_thursday on_friday 到期 续费 续期",
    ),
    "decision": (
        """decided we_chose i_chose ^chose_ we_picked ^picked_ we_went_with ^went_with going_with
        we_agreed ^agreed_ settled_on opted_ decision_is decision_was we_ll_use we_will_use we_ll_go
        we_re_going_to_use was_chosen we_selected we_adopt ^adopt standardise standardize we_ruled_out
        we_rejected ^rejected_ picked*over_ chose*over_ team_picked team_chose team_agreed we_ve_chosen
        have_chosen was_rejected were_rejected 决定 敲定 选定 选用 最终选 最后选 选择了 选了
        拍板 商定 定下来 达成一致 确定用 确定使用 确定采用 最终方案 定了 方案是 结论是""",
        """instead_of rather_than in_favo we_switched ^switched_ ^switching_ we_re_switching
        we_are_switching we_re_moving we_are_moving we_will_ we_ll_ we_won_t we_dropped we_keep ^we_use_
        sticking_with stick_with we_stay going_forward from_now_on let_s_use ^we_*because ^we_*since_
        ^use_*because ^use_*not_ ^use_*over_ ^use_*for_ ^using_*because ^keep_*for_now ^we_*for_now
        is_dropped are_dropped replaces_ will_use will_stay will_move we_moved we_replaced we_re_keeping
        we_are_keeping we_re_dropping we_re_not_ we_re_using ^dropped_ ^dropping_ ^go_with
        ^use_*between_ not_worth wasn_t_worth 采用 改用 改为 改成 而不是 而非 放弃 不再 选型 统一用
        统一使用 我们选 换成 不引入 沿用 统一走 统一由 统一改 继续用 继续使用 暂不 先不 不用*改 弃用
        迁移到 切换到 切到 定为 用*因为 用*不用 选*因为 选*不选 考虑到 权衡 直接用 不做""",
        "because ^use_ over_ trade_off tradeoff move_to_ 因为 方案 统一 选择 选 下线 我们",
    ),
    "lesson": (
        """learned learnt lesson turns_out turned_out root_cause the_hard_way the_culprit the_fix_was
        the_fix_is the_trick gotcha in_hindsight next_time bit_us burned_us got_burned failed_because
        broke_because happened_because was_caused_by were_caused_by the_real_problem the_real_cause
        the_actual_problem 教训 踩坑 踩过 踩了 原来是 根因 根本原因 才发现 下次 学到 吃过亏 经验是
        结果发现 最后发现 是因为*就好了 问题解决""",
        """fails_because found_that found_out discovered realised realized wasted cost_us spent_
        fixed_it fixes_it solved_it workaround fails_unless only_works silently otherwise or_else
        doesn_t_work does_not_work didn_t_work was_because came_from the_problem_was the_bug_was
        the_cause so_run_ so_always so_use_ so_call_ so_set_ so_pass_ so_clear_ so_check_ so_restart
        so_you_ so_make_sure you_have_to you_need_to ^when_*first_ ^after_*or_ caught_it hid_ masked_
        was_due_to due_to_a_ was_actually took_down ^fixed_*by_ solved_by fixed_by went_away
        which_is_why that_s_why that_is_why didn_t_help did_not_help broke_ passed_*because
        worked_*because was_*because 原因是 是因为 发现 排查 解决办法 解决方法 就好了 才行 才能 否则
        不然 经验 导致的 引起的 造成的 以后 差点 上次 上回 才知道 其实是 问题出在 之后*好了 才生效
        才会生效 不生效""",
        """because caused failed flaky ^when_ ^if_ debugging first_ was_ were_ last_time wasn_t_
        was_not_ 导致 报错 失败 要先 这次""",
    ),
    "risk": (
        """risk danger single_point_of_failure vulnerab watch_out beware blocked_on blocked_by worried
        worry concern 风险 隐患 担心 小心 当心 单点 万一 漏洞""",
        """might_ could_ may_ careful fragile brittle unmaintained no_backup no_fallback no_rollback
        untested not_thread_safe race_condition can_cause can_lose can_corrupt can_deadlock will_break
        would_break will_fail would_lose will_run_out end_of_life potential ^if_*goes_down ^if_*fails_
        ^if_*dies ^if_*crashes ^if_*we_lose ^if_*will_ ^if_*would_ will_hit will_exceed will_overflow
        will_stop running_out close_to_the_limit only_one_person bus_factor nobody_knows no_one_knows
        has_no_*so_ there_is_no_*so_ there_s_no_*so_ no_monitoring no_alert no_rate_limit not_backed_up
        is_deprecated unencrypted plaintext never_been_ don_t_know_whether is_exposed without_auth
        is_growing 可能 一旦 注意 阻塞 卡在 没有备份 容易 恐怕 没人维护 如果*会 的话*会 会导致 会被 会丢
        会挂 扛不住 撑不住 不稳定 没有限流 没有监控 没有回滚 快满 瓶颈""",
        """^if_ data_loss lose_ outage corrupt deadlock exhaust overflow leak break_ nobody_ only_one_
        no_tests 如果 丢失 丢数据 宕机 泄露 死锁 耗尽 雪崩 挂 没有""",
    ),
    "constraint": (
        """must_ mustn_t not_allowed forbidden prohibited ^never_ may_not_ mandatory not_permitted
        cannot_exceed may_only can_only under_no_circ has_to_stay has_to_remain have_to_stay
        have_to_remain we_can_t_use we_cannot_use is_allowed_to are_allowed_to 必须 禁止 严禁 不得
        不允许 不准 务必 不可以 不能超过 一律 只允许""",
        """^do_not_ ^don_t_ ^always_ ^no_ has_to_ have_to_ required requires_ cannot_ can_t_ at_most
        no_more_than at_least limited_to should_not shouldn_t should_always needs_to_stay off_limits
        ^every_*need ^all_*need ^each_*need ^every_*should ^all_*should ^every_*go_through
        ^all_*go_through only_allowed is_capped ^avoid_ needs_to_support need_to_support are_to_be_
        is_to_be_ ^only_*may_ ^only_*can_ 不能 只能 不要 不可 要求 不超过 都要 都需要 一定要 上限 都得
        不许 不应""",
        "should_ ^all_ ^every_ compatib complian never_ 所有 兼容 合规 应该 需要 最多 至少",
    ),
    "glossary": (
        """stands_for refers_to is_short_for is_defined_as is_our_name is_our_term is_our_word
        is_what_we_call is_the_name_ abbreviation acronym codename code_name the_term_ we_mean_ 是指
        指的是 的缩写 的简称 全称 所谓 意思是 代号 术语 定义为 的意思""",
        """means_ we_call known_as denotes is_our_internal is_the_term we_say_ in_our_domain
        in_this_codebase*is_a ^a_*is_the_ ^an_*is_the_ ^a_*is_a_ ^a_*is_any_ 称为 叫做 叫作 简称 表示
        代表 指代 特指""",
        "^a_ ^an_ is_a_ is_an_ is_called 就是 是一种 即",
    ),
    "source": (
        "documented_at documented_in described_in 详见 参见 文档在 文档地址 文档见",
        """^see_ docs_*are_in_ docs_*are_at_ docs_*live runbook*is_in_ runbook*is_at_ spec_*is_in_
        spec_*is_at_ design_doc*is_in_ documentation*is_ guide*is_in_ dashboard*is_at confluence
        notion_page wiki_page 参考 设计稿见 设计稿在 手册在 资料在 说明见""",
        """docs_ documentation spec_ runbook wiki design_doc rfc_ guide reference dashboard figma notion
        文档 手册 设计稿 链接 资料 看板 规范""",
    ),
    "todo": (
        """todo fixme still_need we_need_to ^need_to ^i_need_to still_have_to 待办 还需要 还要 待补
        待实现 有空 回头""",
        """^add_ ^write_ ^fix_ ^remove_ ^refactor_ ^update_ ^implement_ ^clean_up ^rename_ ^migrate_
        ^upgrade_ ^investigate_ ^delete_ ^replace_ ^document_ ^move_ ^split_ ^set_up ^look_into ^create_
        ^bump_ we_should_ at_some_point someone_should should_be_*at_some_point ^check_whether ^find_out
        ^extract_ ^port_ ^convert_ ^get_rid 还没 尚未 ^需要 ^补 ^把 ^给 抽空 需要补 需要加 加上 加个
        加一个""",
        "later eventually not_yet still_ 后续 之后 重构 清理 补上 补充 一下",
    ),
    "progress": (
        """^finished_ ^implemented_ ^completed_ so_far in_progress halfway is_done are_done is_finished
        is_complete_ ^working_on currently_working 已完成 已经完成 完成了 进行中 做完了 写完了 已实现
        目前已""",
        """^added_ ^fixed_ ^merged_ ^migrated_ ^wrote_ ^refactored_ ^shipped_ ^landed_ now_pass
        remaining is_implemented are_implemented is_merged are_merged tests_pass is_working_now
        now_works ^got_*working 已经 已合并 已修复 跑通 正在 还剩 搞定 已上线 已接入 做到 写完 做完""",
        "today done_ passing 今天 目前 通过",
    ),
    "next": (
        "^next_step the_next_step ^next_up ^up_next ^next_i_ ^next_we_ 下一步 接下来",
        "^next_",
        "",
    ),
    "overview": (
        "goal_of_this_branch this_branch_aims purpose_of_this_branch 分支的目标 分支目标",
        "",
        "",
    ),
    "scope": (
        "out_of_scope in_scope 不在本次范围 本次范围 不在范围",
        "",
        "",
    ),
    "fact": (
        "",
        """runs_on run_on runs_in runs_at runs_every listens_on lives_in live_in is_stored are_stored
        is_hosted are_hosted is_located is_written_in is_deployed are_deployed defaults_to is_owned_by
        is_maintained_by is_served are_served is_configured are_configured is_generated are_generated
        are_kept is_kept is_built talks_to_ connects_to_ is_backed_by is_powered_by is_managed_by
        is_handled_by are_handled_by is_defined_in are_defined_in is_set_in are_set_in is_cached
        are_cached are_sent_ is_refreshed are_refreshed is_processed are_processed is_called is_named
        部署在 运行在 存放在 保存在 存储在 位于 监听 默认 托管在 放在 存在 跑在 负责 用的是 基于""",
        "",
    ),
}

# Verbs of a plain statement. With something concrete beside them and no other cue, the text is a fact.
STATING = """
is_ are_ has_ have_ uses_ runs_ returns_ contains_ takes_ owns_ supports_ reads_ writes_ sends_ stores_ holds_
expire retries retry_ calls_ depends_ serves_ handles_ lives_ exposes_ accepts_ keeps_
是 为 使用 用 有 返回 支持 基于 每 包含 依赖 通过 由
"""
# A text that reasons, denies or has a second clause may be any type, so it is no fact by default.
ARGUING = """
so_ but_ because since_ why_ not_ no_ t_ without_ yet_ still_ if_ when_ until_ then_ was_ were_ will_ should_
因为 所以 但 不 没 如果 会 了 要
"""
VAGUE = """
maybe_ hmm not_sure no_idea i_wonder wondering something_ stuff_ thing_ things_ somehow whatever lol_ dunno
好像 也许 不确定 不知道 那个 随便 再说 有点
"""
PERSONAL = "i_ my_ me_ user_prefers user_likes user_dislikes user_hates user_wants 我 用户"
OF_THIS_PROJECT = """
this_repo this_project this_codebase this_service this_branch this_package
这个项目 本项目 这个仓库 本仓库 该项目 这个分支 本分支
"""
GENERAL = """
in_general generally always_ never_ whenever every_time any_ rule_of_thumb best_practice pattern convention
across_ repo_wide project_wide 经验 模式 通用 总是 一律 每次 凡是 任何 最佳实践 所有 以后
"""
PASSING = """
this_branch this_pr_ this_ticket this_feature this_change for_now temporar wip_ today
本分支 这个分支 当前分支 本次 这次 暂时 临时 今天
"""
