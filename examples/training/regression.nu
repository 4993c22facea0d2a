#!/usr/bin/env nu
# Fits y = 2x + 1 with one linear layer. The loss goes from 6.0012 to about 2.5e-7.
# It needs the module that `torch nu-module` prints, beside it or in NU_LIB_DIRS.
use nutorch.nu *

def main [steps: int = 200] {
  $env.WICK_SCOPE = $"regression-($nu.pid)"

  nutorch manual_seed 42
  let x = [[0] [1] [2] [3]] | nutorch tensor
  let y = [[1] [3] [5] [7]] | nutorch tensor
  let model = nutorch nn linear 1 1
  let optimizer = nutorch nn sgd $model --lr 0.05

  for step in 1..$steps {
    let loss = $x | nutorch forward $model | nutorch mse_loss $y
    if $step in [1 $steps] { print $"step ($step): loss ($loss | nutorch value)" }
    $loss | nutorch backward
    $optimizer | nutorch step
    $optimizer | nutorch nn zero_grad
  }
  for values in (nutorch nn parameters $model --print) { print ($values | to json --raw) }
  nutorch free --scope $env.WICK_SCOPE
}
