# The two experiments of Miyakawa, Li and Sugaya. The job counts are published. No absolute times are, so times are
# calibrated to the published savings of 1-7% and 6-24%. Sizes, memory and the share of the GPU are assumed.
applications:
  super-resolution:
    tasks:
      dispatch: &sometimes-late {device: dispatcher, time: {choice: [0 s, 0 s, 0 s, 0 s, 0 s, 0 s, 0 s, 0 s, 0 s, 2 s]}}
      prepare: {device: cpu, time: 0.2 s}
      compute: {device: gpu, with: prepare, needs: {memory: 3 GB, share: 70%}, time: {per_input: 24 s/MB}}
      finish: {device: cpu, with: prepare, time: 0.1 s}
    flows:
      - {from: dispatch, to: prepare, size: {per_input: 100%}}
      - {from: prepare, to: compute}
      - {from: compute, to: finish}
      - {from: finish, to: source, size: {per_input: 400%}}
    input: 0.25 MB
    invocations: {count: 10}
  ffmpeg:
    tasks:
      dispatch: *sometimes-late
      prepare: {device: cpu, needs: 2 cores, time: 1.8 s}
      compute: {device: gpu, with: prepare, needs: {memory: 3 GB, share: 70%}, time: {per_input: 0.75 s/MB}}
      finish: {device: cpu, with: prepare, time: 0.8 s}
    flows:
      - {from: dispatch, to: prepare, size: {per_input: 100%}}
      - {from: prepare, to: compute}
      - {from: compute, to: finish}
      - {from: finish, to: source, size: {per_input: 25%}}
    input: 10 MB
    invocations: {count: 5}

requests:
  count: 6
  in_turn: true
  source: lab/job-server
  lifetime: until-done
  mix:
    - {application: super-resolution, input: 0.25 MB}
    - {application: super-resolution, input: 0.5 MB}
    - {application: super-resolution, input: 2 MB, tasks: &too-large-for-two {compute: {needs: 5 GB}}}
    - {application: ffmpeg, input: 10 MB}
    - {application: ffmpeg, input: 20 MB}
    - {application: ffmpeg, input: 50 MB, tasks: *too-large-for-two}
