#!/usr/bin/env bash
# Starts an HDFS on the edge node alone, with a file in the encryption zone /zone, an empty zone /vault,
# and a folder /full with no quota left. It then runs each argument as a command, and prints its status.
set -euo pipefail

export HADOOP_CONF_DIR=/tmp/alone
mkdir /tmp/alone
cp "$HADOOP_HOME/etc/hadoop/log4j.properties" /tmp/alone
cat >/tmp/alone/core-site.xml <<'SETTINGS'
<configuration>
  <property><name>fs.defaultFS</name><value>hdfs://127.0.0.1</value></property>
  <property><name>hadoop.tmp.dir</name><value>/tmp/alone/data</value></property>
  <property><name>hadoop.security.key.provider.path</name><value>jceks://file/tmp/alone/keys.jceks</value></property>
</configuration>
SETTINGS
{
  hadoop key create key
  hdfs namenode -format -nonInteractive
  hdfs namenode &
  hdfs datanode &
} >>/tmp/alone/log 2>&1
for _ in {1..120}; do
  ! grep -q 'Successfully sent block report' /tmp/alone/log || break
  sleep 0.5
done
{
  hdfs dfs -mkdir /zone /vault /full
  hdfs crypto -createZone -keyName key -path /zone
  hdfs crypto -createZone -keyName key -path /vault
  hdfs dfs -rm -f -r -skipTrash /vault/.Trash
  hdfs dfsadmin -setSpaceQuota 1 /full
  hdfs dfs -put rows.csv /zone
} >&2
for command; do
  bash -c "$command" 2>&1 || echo "status $?"
done
