scenario: small.yaml
vary: {policies.queue: [reject, fcfs]}
plots: {placed: {type: bars, x: policies.queue, y: placed}}
