#!/usr/bin/env bash
# Starts an HDFS with two NameNodes on the edge node alone. It saves a fit while the
# second is active, kills that one, and reads the fit through the first.
set -euo pipefail

export HADOOP_CONF_DIR=/tmp/pair
mkdir -p /tmp/pair/edits
cp "$HADOOP_HOME/etc/hadoop/log4j.properties" /tmp/pair
{
  echo '<configuration>'
  while read -r name value; do
    echo "<property><name>$name</name><value>$value</value></property>"
  done <<'SETTINGS'
fs.defaultFS hdfs://pair
hadoop.tmp.dir /tmp/pair/data
dfs.replication 1
dfs.nameservices pair
dfs.ha.namenodes.pair one,two
dfs.namenode.rpc-address.pair.one 127.0.0.1:8021
dfs.namenode.rpc-address.pair.two 127.0.0.1:8022
dfs.namenode.http-address.pair.one 127.0.0.1:8031
dfs.namenode.http-address.pair.two 127.0.0.1:8032
dfs.namenode.shared.edits.dir file:///tmp/pair/edits
dfs.client.failover.proxy.provider.pair org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider
SETTINGS
  echo '</configuration>'
} >/tmp/pair/core-site.xml

namenode() { exec hdfs namenode -D "dfs.ha.namenode.id=$1" -D "dfs.namenode.name.dir=/tmp/pair/$1" "${@:2}"; }

eventually() {
  for _ in {1..40}; do
    ! "$@" >&2 || return 0
    sleep 1
  done
  return 1
}

(namenode one -format -nonInteractive) >/tmp/pair/log 2>&1
cp -R /tmp/pair/one /tmp/pair/two
namenode one >>/tmp/pair/log 2>&1 &
namenode two >>/tmp/pair/log 2>&1 &
two=$!
hdfs datanode >>/tmp/pair/log 2>&1 &

eventually hdfs haadmin -transitionToActive two
eventually hdfs dfs -put -f rows.csv /rows.csv
gevreg fit --data hdfs://pair:8020/rows.csv --formula 'y ~ x' --link logit --out hdfs://pair/fit
kill -KILL "$two"
eventually hdfs haadmin -transitionToActive --forceactive one
eventually hdfs dfs -cat /fit/summary.csv
gevreg summary --fit hdfs:///fit
