#!/usr/bin/env bash
# Fits y = 2x + 1 with one linear layer. The loss goes from 6.0012 to about 2.5e-7.
# Usage: regression.sh [STEPS], by default 200.
set -euo pipefail

steps=${1:-200}
export WICK_SCOPE=regression-$$
trap 'torch free --scope "$WICK_SCOPE"' EXIT

torch manual_seed 42
x=$(torch tensor '[[0],[1],[2],[3]]')
y=$(torch tensor '[[1],[3],[5],[7]]')
model=$(torch nn linear 1 1)
optimizer=$(torch nn sgd "$model" --lr 0.05)

for ((step = 1; step <= steps; step++)); do
    loss=$(torch forward "$model" "$x" | torch mse_loss "$y")
    if ((step == 1 || step == steps)); then echo "step $step: loss $(torch value "$loss")"; fi
    torch backward "$loss"
    torch step "$optimizer"
    torch nn zero_grad "$optimizer"
done
torch nn parameters "$model" --print
