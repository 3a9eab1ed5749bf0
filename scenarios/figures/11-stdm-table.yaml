title: "Flow-in-Cloud (Takano et al.): a slot table"
extends: ../fic-traffic.yaml
platform:
  sites: {lab: {nodes: {board: {count: 9}}, fabrics: {mesh: {topology: "mesh:3x3"}}}}
policies: {routing: dimension-order}
output:
  plots:
    slot-table:
      type: grid
      title: Who holds each slot of each link, for a transpose on a 3x3 mesh
      table: circuits
      x: link
      y: slot
      by: circuit
      x_label: Link, from board to board
      note: A prediction, with no published value to set beside it. A circuit keeps its slot on every hop.
