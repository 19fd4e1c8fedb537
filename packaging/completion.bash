# Bash completion for gpuframe. Verbs, options and their values all come from --help.
# shellcheck shell=bash

_gpuframe_offer() {
    mapfile -t COMPREPLY < <(compgen "$@")
    # With nothing to offer, a value that is no file must not get files instead.
    compopt +o default 2>/dev/null
}

# Prints the values in an option's line of --help: "a|b", or "a (default), b or c".
_gpuframe_choices() {
    local spelled='--[a-z-]+ ([a-z|]+) ' listed='([a-z_]+) \(default\)((, [a-z_]+)*)( or ([a-z_]+)$)?'
    if [[ $1 =~ $spelled ]]; then
        echo "${BASH_REMATCH[1]//|/ }"
    elif [[ $1 =~ $listed ]]; then
        echo "${BASH_REMATCH[1]} ${BASH_REMATCH[2]//,/} ${BASH_REMATCH[5]}"
    fi
}

_gpuframe() {
    local command=${1/#\~/$HOME} word=$2 previous=$3 help line i
    COMPREPLY=()
    if ((COMP_CWORD == 1)); then
        help=$("$command" --help | sed -n 's/^  \([a-z-]\+\) .*/\1/p')
        _gpuframe_offer -W "$help --help --version" -- "$word"
        return 0
    fi

    help=$("$command" "${COMP_WORDS[1]}" --help 2>/dev/null)
    for ((i = 2; i < COMP_CWORD; i++)); do
        [[ ${COMP_WORDS[i]} == -- ]] || continue
        if [[ $help == *'-- PROGRAM'* && $((i + 1)) -eq $COMP_CWORD && $word != */* ]]; then
            _gpuframe_offer -c -- "$word"
        fi
        return 0
    done

    # Bash splits --format=json into three words.
    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
    if [[ $previous =~ ^-[a-z-]+$ ]] && line=$(grep -E -- "^ +(-., )?$previous(, [a-z-]+)? [^ ]" <<<"$help"); then
        [[ $line =~ \ (FILE|PATH|DIR)\  ]] || _gpuframe_offer -W "$(_gpuframe_choices "$line")" -- "${word#=}"
    elif [[ $word == -* ]]; then
        _gpuframe_offer -W "$(sed -En 's/^ +(-., )?(--[a-z-]+).*/\2/p' <<<"$help")" -- "$word"
    fi
    return 0
}

complete -o default -F _gpuframe gpuframe
