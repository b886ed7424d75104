<?xml version="1.0"?>
<!-- MapReduce on the Docker cluster. Memory is in sizing.xml, a copy of one of ../sizings. -->
<configuration xmlns:xi="http://www.w3.org/2001/XInclude">
  <property><name>mapreduce.framework.name</name><value>yarn</value></property>
  <property><name>mapreduce.application.classpath</name><value>/opt/hadoop/share/hadoop/lib/*</value></property>
  <property><name>mapreduce.jobhistory.address</name><value>master:10020</value></property>
  <property><name>mapreduce.client.submit.file.replication</name><value>2</value></property>
  <!-- Jobs here are short, so most of their time goes in starting JVMs and in polling. -->
  <property><name>mapreduce.admin.map.child.java.opts</name><value>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xverify:none</value></property>
  <property><name>mapreduce.admin.reduce.child.java.opts</name><value>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xverify:none</value></property>
  <property><name>yarn.app.mapreduce.am.admin-command-opts</name><value>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xverify:none</value></property>
  <property><name>yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms</name><value>100</value></property>
  <property><name>mapreduce.client.progressmonitor.pollinterval</name><value>200</value></property>
  <property><name>mapreduce.client.completion.pollinterval</name><value>200</value></property>
  <!-- A reducer that starts early holds a container that a map could use. -->
  <property><name>mapreduce.job.reduce.slowstart.completedmaps</name><value>1</value></property>
  <property><name>mapreduce.reduce.shuffle.connect.timeout</name><value>10000</value></property>

  <xi:include href="sizing.xml"/>
  <xi:include href="kerberos.xml"><xi:fallback/></xi:include>
</configuration>
