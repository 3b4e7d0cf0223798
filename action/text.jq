# Text helpers. They avoid gsub, which takes quadratic time in jq 1.6.

def replace($old; $new): split($old) | join($new);

def is_space: . <= 32 or . == 65279;

# Also drops a byte-order mark.
def trimmed:
  explode as $text
  | first((range($text | length) | select($text[.] | is_space | not)), null) as $from
  | if $from == null then ""
    else first(range($text | length; 0; -1) | select($text[. - 1] | is_space | not)) as $to | $text[$from:$to] | implode
    end;

def quoted: tostring | .[:200] | tojson;

# One line in which the runner can find no workflow command.
def inert:
  tostring
  | explode | map(if . < 32 or (. >= 127 and . < 160) or . == 8232 or . == 8233 then 32 else . end) | implode
  | replace("::"; ": :") | replace("::"; ": :") | replace("##["; "## [");

# The same for JSON, without changing its value: these sequences can occur only inside its strings.
def inert_json: tojson | replace("::"; ":\\u003a") | replace("##["; "#\\u0023[");

# Text that Markdown shows as it is.
def markdown:
  ("\\`*_[]<>|&~#!$" | explode) as $special
  | inert | explode | map(. as $c | if any($special[]; . == $c) then 92, $c else $c end) | implode;
