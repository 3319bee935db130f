# shellcheck shell=bash
# Bash completion for wavecc. The commands and options come from its --help.

_wavecc() {
    local program=$1 word=$2 previous=$3 commands command=() words

    # Bash splits -mcpu=gfx at the equals sign.
    if [[ $word == = ]]; then
        word=
    elif [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi

    commands=$("$program" --help | sed -n '/^Commands/,$s/^  \([a-z][a-z]*\) .*/\1/p')
    if ((COMP_CWORD > 1)) && grep -qxF -- "${COMP_WORDS[1]}" <<<"$commands"; then
        command=("${COMP_WORDS[1]}")
    fi

    if [[ $previous == -mcpu ]]; then
        words=$("$program" '-mcpu=?' 2>&1 | grep -o 'gfx[-0-9a-z]*')
    elif [[ $word == -* ]]; then
        words="--help --version $("$program" "${command[@]}" --help | sed -n 's/^  \(-[-A-Za-z0-9]*=\{0,1\}\).*/\1/p')"
    elif ((COMP_CWORD == 1)); then
        words=$commands
    fi

    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
    if [[ $word != -* && $previous != -mcpu ]]; then
        mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$word")
        compopt -o filenames 2>/dev/null
    elif [[ ${COMPREPLY[0]} == *= ]]; then
        compopt -o nospace 2>/dev/null
    fi
    return 0
}

complete -F _wavecc wavecc
