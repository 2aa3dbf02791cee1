"""Words that programmers use for one another, and their usual abbreviations."""

from __future__ import annotations

from functools import cache

from .terms import stem

_GROUPS = """
app,application arg,argument,param,parameter attr,attribute,property auth,authentication,login
authz,authorization avg,average,mean bool,boolean btn,button bug,defect char,character cmd,command
col,column conn,connection config,cfg,conf,configuration,setting ctx,context db,database dep,dependency
dev,development dict,dictionary dir,directory,folder doc,documentation dup,duplicate elem,element,item
env,environment err,error,exception ext,extension fmt,format fn,func,function,method hex,hexadecimal
i18n,internationalization,translation idx,index img,image,picture,photo init,initialize int,integer
js,javascript k8s,kubernetes len,length,size lib,library max,maximum,largest,highest,biggest
min,minimum,smallest,lowest msg,message num,number obj,object passwd,pwd,password perf,performance
pg,postgres,postgresql pkg,package prod,production regex,regexp repo,repository req,request resp,response
src,source spec,specification str,string sync,synchronize temp,tmp,temporary ts,typescript
util,utility,helper val,value var,variable vec,vector arr,array remove,delete,drop,strip,erase
create,make,generate,build get,fetch,retrieve,obtain check,verify,validate,test convert,transform,cast,turn
start,begin,launch stop,halt,terminate,kill show,display,print find,search,lookup,locate
change,modify,update,edit read,load write,save,store run,execute,invoke merge,combine,join,concatenate
deploy,release,ship,publish fail,crash,break fast,quick slow,sluggish big,large,huge small,tiny
equal,same,identical empty,blank null,none,nil limit,cap,quota
"""


@cache
def _by_term() -> dict[str, list[str]]:
    groups = [[stem(word) for word in group.split(",")] for group in _GROUPS.split()]
    return {term: group for group in groups for term in group}


def synonyms(term: str) -> list[str]:
    return [other for other in _by_term().get(term, ()) if other != term]
