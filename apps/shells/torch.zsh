#compdef torch wick
# Completion for zsh. `torch complete` knows the candidates.

local -a lines described
local line word=$PREFIX program=${(Q)words[1]}
# PREFIX lacks the opening quote, so (Q) must not take an apostrophe in it for one.
[[ $compstate[quote] == \' ]] || word=${(Q)${${word//\'/\\\'}//\\\\\'/\\\'}}
lines=("${(@f)$(command ${program/#\~/$HOME} complete -- "${(@Q)words[2,CURRENT-1]}" "$word" 2>/dev/null)}")
local kind=${lines[1]%%$'\t'*} stem=${lines[1]#*$'\t'} result=1

# The stem ends at a : or an =, and stays as it was typed.
[[ -z $stem ]] || compset -P ${#${stem//[^:=]}} '*[:=]'
for line in "${(@)lines[2,-1]}"; do
    described+=("${${${line%%$'\t'*}//\\/\\\\}//:/\\:}:${line#*$'\t'}")
done
(($#described)) && _describe -t values value described && result=0
[[ $kind == files ]] && _files && result=0
return result
