# Does to a tutorial's code blocks what its reader does, and writes the results into the folder `out`.
#
#   cmake   is CMakeLists.txt.
#   cpp     that starts with #include is the next version of the program, N.cpp, and ends with its main. After that, a
#           block that starts with `struct` goes above main, and any other at its end.
#   text    is what that version prints next. All of it goes to N.txt.
#   json    is a file that the version leaves behind: the one whose name, in backquotes, starts the paragraph above.
#           N.files lists the names, and N.file.K holds the Kth.
#
# The C++ keeps the page's line numbers.

function complain(text) {
  printf "%s:%d: error: %s\n", FILENAME, opened, text >"/dev/stderr"
  failed = 1
}

function located(text) { return "#line " FNR " \"" FILENAME "\"\n" text "\n" }

function end_version() {
  if (version == 0) return
  printf "%sint main() {\n%s}\n", above_main, in_main >(out "/" version ".cpp")
  printf "%s", printed >(out "/" version ".txt")
  printf "%s", names >(out "/" version ".files")
  above_main = in_main = printed = names = ""
  files = 0
}

function open_block() {
  opened = FNR
  language = substr($0, 4)
  if (language !~ /^(cmake|cpp|text|json|sh)$/) complain("mark this block cmake, cpp, text, json or sh, and do not indent it")
  if (language ~ /^(text|json)$/ && version == 0) complain("no program comes before this block")
  if (language != "json") return
  if (!match(paragraph, /^`[^`]+`/)) complain("start the paragraph above with this file's name, in backquotes")
  names = names substr(paragraph, 2, RLENGTH - 2) "\n"
  ++files
}

function take_cpp() {
  if (FNR == opened + 1) {
    if (/^#include/) {
      end_version()
      ++version
    }
    if (version == 0) complain("the first C++ block must be a whole program")
    place = /^(#include|struct) / ? "above main" : "end of main"
  }
  if (place == "above main" && $0 == "int main() {") place = "main"
  else if (place == "main" && $0 == "}") place = "above main"
  else if (place == "above main") above_main = above_main located($0)
  else in_main = in_main located($0)
}

/^ *(```|~~~)/ {
  if (opened) opened = 0
  else open_block()
  paragraph = ""
  follows_blank = 0
  next
}

!opened {
  if (follows_blank && $0 != "") paragraph = $0
  follows_blank = $0 == ""
  next
}

language == "cmake" { print >(out "/CMakeLists.txt") }
language == "cpp" { take_cpp() }
language == "text" { printed = printed $0 "\n" }
language == "json" { print >(out "/" version ".file." files) }

END {
  if (opened) complain("this block is not closed")
  end_version()
  exit failed
}
