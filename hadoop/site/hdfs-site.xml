<?xml version="1.0"?>
<!-- HDFS on three workers, any one of which may stop. -->
<configuration xmlns:xi="http://www.w3.org/2001/XInclude">
  <property><name>dfs.replication</name><value>2</value></property>
  <property><name>dfs.namenode.safemode.extension</name><value>0</value></property>
  <!-- Docker's reverse DNS does not give back the workers' names. -->
  <property><name>dfs.namenode.datanode.registration.ip-hostname-check</name><value>false</value></property>
  <!-- Steer reads and writes away from a worker that has been silent for ten seconds. -->
  <property><name>dfs.heartbeat.interval</name><value>1</value></property>
  <property><name>dfs.namenode.stale.datanode.interval</name><value>10000</value></property>
  <property><name>dfs.namenode.heartbeat.recheck-interval</name><value>15000</value></property>
  <property><name>dfs.namenode.avoid.read.stale.datanode</name><value>true</value></property>
  <property><name>dfs.namenode.avoid.write.stale.datanode</name><value>true</value></property>
  <property><name>dfs.client.socket-timeout</name><value>15000</value></property>

  <xi:include href="kerberos.xml"><xi:fallback/></xi:include>
</configuration>
