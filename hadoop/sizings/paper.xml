<?xml version="1.0"?>
<!-- The cluster of Wu and Qian (2017): nodes of 8 cores and 32 GB, and 1 GB containers. YARN
     offers this much whatever the host has, so ask only for as many maps as fit in its memory. -->
<configuration>
  <property><name>yarn.nodemanager.resource.memory-mb</name><value>32768</value></property>
  <property><name>yarn.nodemanager.resource.cpu-vcores</name><value>8</value></property>
  <property><name>yarn.scheduler.maximum-allocation-mb</name><value>32768</value></property>
  <property><name>yarn.scheduler.maximum-allocation-vcores</name><value>8</value></property>
  <property><name>yarn.app.mapreduce.am.resource.mb</name><value>1024</value></property>
  <property><name>yarn.app.mapreduce.am.command-opts</name><value>-Xmx768m</value></property>
  <property><name>mapreduce.map.memory.mb</name><value>1024</value></property>
  <property><name>mapreduce.map.java.opts</name><value>-Xmx768m</value></property>
  <property><name>mapreduce.reduce.memory.mb</name><value>1024</value></property>
  <property><name>mapreduce.reduce.java.opts</name><value>-Xmx768m</value></property>
  <!-- Go reserves over a gigabyte of address space that it never touches. -->
  <property><name>yarn.nodemanager.vmem-check-enabled</name><value>false</value></property>
</configuration>
