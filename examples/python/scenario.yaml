title: The three-tier study with its placement policy in Python
extends: three-tier
policies:
  placement: {command: [python3, optimal.py]}
