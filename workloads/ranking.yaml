# Catapult's ranking pipeline. The stages, their logic, RAM and DSP use and their clocks are published. Sizes are
# assumed, and so are the times: 1,600 cycles of each stage's clock.
x-stage: &stage {device: fpga, concurrency: 1}
applications:
  ranking:
    tasks:
      features: {<<: *stage, needs: {share: 100%, logic: 74%, ram: 49%, dsp: 12%}, time: 10.667 us}  # 150 MHz
      expressions-0: {<<: *stage, needs: {share: 100%, logic: 86%, ram: 50%, dsp: 29%}, time: 12.8 us}  # 125 MHz
      expressions-1: {<<: *stage, needs: {share: 100%, logic: 86%, ram: 50%, dsp: 29%}, time: 12.8 us}  # 125 MHz
      compress: {<<: *stage, needs: {share: 100%, logic: 20%, ram: 64%}, time: 8.889 us}  # 180 MHz
      score-0: {<<: *stage, needs: {share: 100%, logic: 47%, ram: 88%}, time: 9.639 us}  # 166 MHz
      score-1: {<<: *stage, needs: {share: 100%, logic: 47%, ram: 88%}, time: 9.639 us}  # 166 MHz
      score-2: {<<: *stage, needs: {share: 100%, logic: 48%, ram: 90%, dsp: 1%}, time: 9.639 us}  # 166 MHz
      spare: {device: fpga, needs: {share: 100%, logic: 10%, ram: 15%}, spare: true}
    flows:
      - {from: source, to: features, size: 6.5 kB}
      - {from: features, to: expressions-0, size: 2 kB}
      - {from: expressions-0, to: expressions-1, size: 2 kB}
      - {from: expressions-1, to: compress, size: 2 kB}
      - {from: compress, to: score-0, size: 1 kB}
      - {from: score-0, to: score-1, size: 1 kB}
      - {from: score-1, to: score-2, size: 1 kB}
      - {from: score-2, to: source, size: 64 B}
    workers: unlimited
    one_site: true
    mapping: path
    retries: 1
    fallback: ranking-software
  ranking-software:
    tasks:
      rank: {device: cpu, needs: 1 core, time: 2 ms}  # assumed
    flows:
      - {from: source, to: rank, size: 6.5 kB}
      - {from: rank, to: source, size: 64 B}
    replicas: 8
    one_site: true
    workers: 12
    dispatch: least-loaded
    retries: 1
