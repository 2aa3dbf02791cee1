"""English that a suffix stemmer does not cover."""

# Irregular forms, each `base:form,form`. Forms that are also common words (left, saw, bit) stay as they are.
_IRREGULAR = """
be:am,is,are,was,were,been,being have:has,had,having do:does,did,done,doing go:goes,went,gone become:became
begin:began,begun bind:bound blow:blew,blown break:broke,broken bring:brought build:built buy:bought
catch:caught choose:chose,chosen come:came deal:dealt dig:dug draw:drew,drawn drink:drank,drunk
drive:drove,driven eat:ate,eaten fall:fell,fallen feed:fed feel:felt fight:fought find:found fly:flew,flown
forbid:forbade,forbidden forget:forgot,forgotten freeze:froze,frozen get:got,gotten give:gave,given
grow:grew,grown hang:hung hear:heard hide:hid,hidden hold:held keep:kept know:knew,known lead:led
learn:learnt lose:lost make:made mean:meant meet:met override:overrode,overridden
overwrite:overwrote,overwritten pay:paid rebuild:rebuilt rewrite:rewrote,rewritten ride:rode,ridden run:ran
say:said see:seen seek:sought sell:sold send:sent shoot:shot show:shown sing:sang,sung sit:sat sleep:slept
speak:spoke,spoken spend:spent stand:stood steal:stole,stolen stick:stuck swim:swam take:took,taken
teach:taught tell:told think:thought throw:threw,thrown understand:understood wake:woke,woken wear:wore,worn
win:won write:wrote,written child:children man:men woman:women person:people mouse:mice foot:feet
tooth:teeth index:indices matrix:matrices vertex:vertices schema:schemata analysis:analyses
criterion:criteria
"""

BASE_FORMS = {
    form: base
    for base, _, forms in (entry.partition(":") for entry in _IRREGULAR.split())
    for form in forms.split(",")
}
