<?xml version="1.1"?>
<configuration>
  <property name="fixed" value="second"/>
  <property name="fixed.attribute" value="second"/>
  <property name="loose" value="second"/>
  <property><name>emptied</name><value></value></property>
  <property name="fs.default.name" value="hdfs://later"/>
  <property name="references" value="${fixed} ${loose} ${absent}"/>
</configuration>
