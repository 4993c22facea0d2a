# Completion of torch and wick for bash. `torch complete` knows the candidates.
# shellcheck shell=bash

# Sets the caller's `words` to the line before the cursor, unquoted, and `quote` to the quote that
# is still open. COMP_WORDS will not do, for it is split at : and =.
_torch_split() {
    local line=${COMP_LINE:0:COMP_POINT} word='' begun='' char i
    for ((i = 0; i < ${#line}; i++)); do
        char=${line:i:1}
        if [[ -z $quote && $char == [[:space:]] ]]; then
            [[ -z $begun ]] || words+=("$word")
            word='' begun=''
            continue
        fi
        begun=1
        if [[ $char == "$quote" ]]; then
            quote=''
        elif [[ -z $quote && $char == [\'\"] ]]; then
            quote=$char
        elif [[ $char == \\ && (-z $quote || ($quote == \" && ${line:i+1:1} == [\\\"\$\`])) ]]; then
            ((++i))
            word+=${line:i:1}
        else
            word+=$char
        fi
    done
    words+=("$word")
}

_torch() {
    local words=() quote='' typed=$2 kind stem candidate rest
    _torch_split
    local word=${words[-1]}
    COMPREPLY=()
    {
        IFS=$'\t' read -r kind stem || return 0
        while IFS=$'\t' read -r candidate _; do
            rest=${candidate:${#word}-${#stem}}
            # What a file calls its tensors must reach the command line as a literal.
            if [[ -z $quote && -n $rest ]]; then
                printf -v rest %q "$rest"
            elif [[ $rest == *[\\\'\"\$\`!]* ]]; then
                printf -v rest %s%q%s "$quote" "$rest" "$quote$quote"
            fi
            COMPREPLY+=("$typed$rest")
        done
    } < <(command "${words[0]/#\~/$HOME}" complete -- "${words[@]:1}" 2>/dev/null)
    [[ $kind == files ]] || return 0
    compopt -o default -o bashdefault
    # The default applies only when there is no candidate.
    if ((${#COMPREPLY[@]})); then
        compopt -o filenames
        mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$typed")
    fi
}

complete -F _torch torch wick
