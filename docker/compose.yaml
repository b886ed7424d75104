# One master, three workers and an edge node. Start it with scripts/cluster up.
# Nothing here keeps anyone out, so ports are published on loopback only.
x-node: &node
  image: ${COMPOSE_PROJECT_NAME}-node
  pull_policy: never
  init: true

x-worker: &worker
  <<: *node
  command: [worker]

services:
  master:
    <<: *node
    hostname: master
    command: [master]
    volumes: [master:/var/lib/hadoop, keys:/keys]
    ports:
      - 127.0.0.1:50070:50070 # NameNode's pages, on Hadoop 2
      - 127.0.0.1:9870:9870 # and on Hadoop 3
      - 127.0.0.1:8088:8088 # ResourceManager's
      - 127.0.0.1:19888:19888 # history server's
  worker1:
    <<: *worker
    hostname: worker1
    volumes: [worker1:/var/lib/hadoop, keys:/keys]
  worker2:
    <<: *worker
    hostname: worker2
    volumes: [worker2:/var/lib/hadoop, keys:/keys]
  worker3:
    <<: *worker
    hostname: worker3
    volumes: [worker3:/var/lib/hadoop, keys:/keys]
  # It starts afresh for each scripts/cluster run, with the caller's folder at /work.
  edge:
    <<: *node
    hostname: edge
    profiles: [edge]
    volumes: [keys:/keys]
    working_dir: /work
    entrypoint: [cluster-node, edge]

volumes:
  master:
  worker1:
  worker2:
  worker3:
  keys: # the keytabs of a secured cluster
