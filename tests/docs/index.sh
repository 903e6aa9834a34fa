#!/usr/bin/env bash
# Checks that the API index gives each public name under the header that declares it, and that every link of the
# manual leads somewhere.
set -euo pipefail
cd -- "$(dirname -- "${BASH_SOURCE[0]}")/../.."

# Prints the names that a header declares in a namespace other than detail. They start in the first column.
public_names() {
  sed -E -e '/^namespace [a-z:]*detail/,/^}  \/\/ namespace/d' -e 's/\[\[[a-z]+\]\] //' "$1" | sed -En \
    -e 's/^(class|struct|enum class) (\w+) .*/\2/p; t' \
    -e 's/^#define (\w+).*/\1/p; t' \
    -e 's/^using (\w+) .*/\1/p; t' \
    -e 's/^inline constexpr .* (\w+)\{.*/\1/p; t' \
    -e 's/^[A-Za-z][^(]* (\w+)\(.*/\1/p' | sort -u
}

# Prints the anchors of a page, as GitHub makes them.
anchors() { sed -En 's/^#+ //p' "$1" | sed -E -e 's/\]\([^)]*\)//g' -e 's/[^[:alnum:] _-]//g' | tr 'A-Z ' 'a-z-'; }

faults() {
  local header rows name page link file
  for header in include/tain/*.hpp; do
    rows=$(awk -F'|' -v header=" \`${header##*/}\` " '$2 != " " { inside = $2 == header } inside' docs/api.md)
    for name in $(public_names "$header"); do
      [[ $rows =~ [\`:]$name\` ]] || echo "docs/api.md lacks $name, of $header"
    done
  done
  for page in ./*.md docs/*.md bench/*.md; do
    # shellcheck disable=SC2016  # these are Markdown's backquotes
    for link in $(sed -e '/^```/,/^```/d' -e 's/`[^`]*`//g' "$page" | grep -Eo '\]\([^):]+\)' | tr -d ']()'); do
      file=${page%/*}/${link%%#*}
      [[ $link != \#* ]] || file=$page
      [[ -e $file && ($link != *#* || $'\n'$(anchors "$file")$'\n' == *$'\n'${link#*#}$'\n'*) ]] ||
        echo "$page links to $link, which is not there"
    done
  done
}

[[ $(public_names include/tain/json.hpp | xargs) == *"save save_file"* ]] || { echo "found no names" && exit 1; }
! faults | grep .
