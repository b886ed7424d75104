<?xml version="1.0"?>
<!-- The default sizing: each worker runs up to two of gevreg's containers. -->
<configuration>
  <property><name>yarn.nodemanager.resource.memory-mb</name><value>4096</value></property>
  <property><name>yarn.nodemanager.resource.cpu-vcores</name><value>2</value></property>
  <property><name>yarn.scheduler.maximum-allocation-mb</name><value>4096</value></property>
  <property><name>yarn.scheduler.maximum-allocation-vcores</name><value>2</value></property>
  <property><name>yarn.app.mapreduce.am.resource.mb</name><value>1024</value></property>
  <property><name>yarn.app.mapreduce.am.command-opts</name><value>-Xmx512m</value></property>
  <property><name>mapreduce.map.memory.mb</name><value>2048</value></property>
  <property><name>mapreduce.reduce.memory.mb</name><value>2048</value></property>
  <!-- Go reserves over a gigabyte of address space that it never touches. -->
  <property><name>yarn.nodemanager.vmem-check-enabled</name><value>false</value></property>
</configuration>
