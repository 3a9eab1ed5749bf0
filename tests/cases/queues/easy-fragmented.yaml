# A (3 cores) on host-0 to 100, B (3) on host-1 to 200. C (4) is booked for 100. D (1, long) can start at 2 on host-1 only, as C
# then still fits. E (1) ends exactly at 100, on host-0. C runs 100-150. host-1 fails at 150, as C ends: B and D lose 150 + 148 and
# restart at once on host-0. D ends at 650. Only C waits: 99/5.
platform: {sites: {hall: {nodes: {host: {count: 2, devices: [{kind: cpu, capacity: 4 cores}]}}}}}
workload:
  applications: {job: {tasks: {t: {device: cpu, needs: 1 core}}}}
  requests:
    - {run_time: 100 s, tasks: {t: {needs: 3 cores}}}
    - {run_time: 200 s, tasks: {t: {needs: 3 cores}}}
    - {start: 1 s, run_time: 50 s, tasks: {t: {needs: 4 cores}}}
    - {start: 2 s, run_time: 500 s}
    - {start: 2 s, run_time: 98 s}
policies: {queue: easy}
failures: [{parts: hall/host-1, at: 150 s, repair: 100 s}]
