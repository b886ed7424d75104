<?xml version="1.0"?>
<!-- YARN on the Docker cluster. Memory and cores are in sizing.xml, a copy of one of ../sizings. -->
<configuration xmlns:xi="http://www.w3.org/2001/XInclude">
  <property><name>yarn.resourcemanager.hostname</name><value>master</value></property>
  <property><name>yarn.application.classpath</name><value>/opt/hadoop/etc/hadoop,/opt/hadoop/share/hadoop/lib/*</value></property>
  <property><name>yarn.nodemanager.aux-services</name><value>mapreduce_shuffle</value></property>
  <property><name>yarn.nodemanager.log-dirs</name><value>/var/lib/hadoop/task-logs</value></property>
  <property><name>yarn.log-aggregation-enable</name><value>true</value></property>
  <!-- A fixed port, so that a restarted worker is the same node. -->
  <property><name>yarn.nodemanager.address</name><value>0.0.0.0:45454</value></property>
  <!-- The disk is the host's, and is often over the default limit of 90%. -->
  <property><name>yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage</name><value>99</value></property>
  <!-- Run a lost worker's tasks again after 20 seconds, not ten minutes. -->
  <property><name>yarn.nm.liveness-monitor.expiry-interval-ms</name><value>20000</value></property>
  <property><name>yarn.client.nodemanager-connect.max-wait-ms</name><value>10000</value></property>
  <property><name>yarn.client.nodemanager-connect.retry-interval-ms</name><value>2000</value></property>
  <property><name>yarn.resourcemanager.connect.retry-interval.ms</name><value>2000</value></property>
  <property><name>yarn.resourcemanager.nodemanagers.heartbeat-interval-ms</name><value>250</value></property>

  <xi:include href="sizing.xml"/>
  <xi:include href="kerberos.xml"><xi:fallback/></xi:include>
</configuration>
