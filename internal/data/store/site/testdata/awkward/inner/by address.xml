<property><name>address</name><value>followed</value></property>
