<?xml version="1.0" encoding="ISO-8859-1"?>
<?xml-stylesheet type="text/xsl" href="configuration.xsl"?>
<!DOCTYPE configuration [<!ENTITY host "nn">]>
<configuration xmlns:xi="http://www.w3.org/2001/XInclude">
  <property><name>latin</name><value>Zürich</value></property>
  <property><name>entity</name><value>&host;:1</value></property>
  <property><name>fixed</name><value>first</value><final>true</final></property>
  <property name="fixed.attribute" value="first" final="true"/>
  <property name="loose" value="first"/>
  <property><name>emptied</name><value>first</value></property>
  <property><name>fs.defaultFS</name><value>hdfs://earlier</value></property>
  <configuration><property><name> nested </name><value><![CDATA[ a<b ]]></value></property></configuration>
  <xi:include href="file://FOLDER/inner/by%20address.xml"/>
  <xi:include href="absent.xml"><xi:fallback><property name="fallback" value="used"/></xi:fallback></xi:include>
  <xi:include href="inner/wide.xml"><xi:fallback><property name="wide" value="unused"/></xi:fallback></xi:include>
</configuration>
