# Completion of torch and wick for fish. `torch complete` knows the candidates.

function __torch_complete
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l typed (commandline --current-token --cut-at-cursor)
    set -l word (string unescape -- "$typed"; or echo "$typed")
    set -l program (string replace --regex -- '^~' $HOME $words[1])
    set -l lines (command $program complete -- $words[2..] "$word" 2>/dev/null)
    or return
    set -l head (string split --max 1 -- \t $lines[1])
    string join -- \n "$head[2]"$lines[2..]
    # Fish completes files for a command that it does not know.
    test $head[1] = files; and complete --do-complete "__torch_any_file $typed"
end

for name in torch wick
    complete --command $name --erase
    complete --command $name --no-files --arguments '(__torch_complete)'
end
