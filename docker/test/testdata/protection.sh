#!/usr/bin/env bash
# Starts a secured HDFS on the edge node alone, with the settings given as NAME=VALUE. It copies
# a file with a ticket, and copies the copy with only a token.
set -euo pipefail

export HADOOP_CONF_DIR=/tmp/alone
mkdir /tmp/alone
cp "$HADOOP_HOME/etc/hadoop/log4j.properties" /tmp/alone
{
  echo '<configuration>'
  grep '<property>' "$HADOOP_HOME/etc/hadoop/kerberos.xml" | grep -Ev 'protection|encrypt|pattern'
  for setting in fs.defaultFS=hdfs://edge hadoop.tmp.dir=/tmp/alone/data dfs.replication=1 dfs.permissions.enabled=false "$@"; do
    echo "<property><name>${setting%%=*}</name><value>${setting#*=}</value></property>"
  done
  echo '</configuration>'
} | tee /tmp/alone/hdfs-site.xml >/tmp/alone/core-site.xml

trap '[[ $? -eq 0 ]] || tail -n 40 /tmp/alone/log >&2' EXIT
hdfs namenode -format -nonInteractive >/tmp/alone/log 2>&1
hdfs namenode >>/tmp/alone/log 2>&1 &
hdfs datanode >>/tmp/alone/log 2>&1 &
for _ in {1..120}; do
  ! grep -q 'Successfully sent block report' /tmp/alone/log || break
  sleep 0.5
done
hdfs dfs -D dfs.blocksize=1m -put paper.csv /first
./client hdfs:///first hdfs:///second
hdfs fetchdt /tmp/alone/token >&2
kdestroy
export HADOOP_TOKEN_FILE_LOCATION=/tmp/alone/token
./client hdfs:///second hdfs:///third
hdfs dfs -cat /third | sha256sum
