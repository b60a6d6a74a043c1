# Completion for bash. Commands and options are read from --help, so they are never out of date.

_shiftprof_offer() {
    mapfile -t COMPREPLY < <(compgen -W "$1" -- "$2")
}

_shiftprof_commands() {
    "$1" --help 2>/dev/null | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'
}

# Prints "SPELLING PLACEHOLDER" for each long and short option of a command.
_shiftprof_options() {
    "$1" "$2" --help 2>/dev/null |
        sed -nE 's/^  (-.,|   ) (--[a-z0-9-]+)( [^ ]+)?( .*)?$/\2\3\n\1\3/p' |
        sed -nE 's/^(-[^ ,]+),?/\1/p'
}

_shiftprof() {
    local tool=$1 word=$2 previous=$3 command=${COMP_WORDS[1]} options value
    COMPREPLY=()
    if ((COMP_CWORD == 1)) || [[ $command == help ]]; then
        _shiftprof_offer "$(_shiftprof_commands "$tool") --help --version" "$word"
        return
    fi
    # What follows "--" is another program's. With no reply, bash completes file names.
    [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *' -- '* ]] && return
    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}

    options=$(_shiftprof_options "$tool" "$command")
    value=$(awk -v option="$previous" '$1 == option { print $2 }' <<<"$options")
    case $value in
    '') [[ $word == -* ]] && _shiftprof_offer "$(grep -o '^--[^ ]*' <<<"$options")" "$word" ;;
    STATE*) _shiftprof_offer 'cpu allocator lock fsync wait io idle runqueue other' "$word" ;;
    GROUP) _shiftprof_offer 'function file module namespace thread process lock op state' "$word" ;;
    [[:lower:]]*'|'*) _shiftprof_offer "${value//|/ }" "$word" ;;
    esac
    return 0
}

complete -o default -o bashdefault -F _shiftprof shiftprof
