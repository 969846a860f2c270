# shellcheck shell=bash disable=SC2154
# docs/settings.md has a row for each flag of --help, with its default, and no other. This needs the program itself.

[[ ! ${FLEETPATH_TEST_URL:-} ]] || return 0

flags_of_help() {
    "$program" --help | awk '/^  --.*FLEETPATH_/ { flag = $1; getline; split($0, part, " Default: "); print flag, part[2] }'
}

flags_of_manual() {
    awk -F ' *[|] *' '/^[|] `--/ { gsub("`", ""); print $2, $3 }' "$root/docs/settings.md"
}

judge '--help lists flags' '--listen among them' grep -q '^--listen 127' <(flags_of_help)
judge 'the manual agrees with --help' 'no difference' diff <(flags_of_help | sort) <(flags_of_manual | sort)
