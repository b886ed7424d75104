<?xml version="1.0"?>
<!-- Where the Docker cluster's HDFS is, and where each node keeps its data. -->
<configuration xmlns:xi="http://www.w3.org/2001/XInclude">
  <property><name>fs.defaultFS</name><value>hdfs://master:8020</value></property>
  <property><name>hadoop.tmp.dir</name><value>/var/lib/hadoop</value></property>
  <!-- A stopped container's address does not refuse connections; it is silent. Give up on it soon. -->
  <property><name>ipc.client.connect.timeout</name><value>3000</value></property>
  <property><name>ipc.client.connect.max.retries.on.timeouts</name><value>3</value></property>

  <xi:include href="kerberos.xml"><xi:fallback/></xi:include>
</configuration>
