<?xml version="1.0" encoding="UTF-8"?>
<web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" version="6.0">
  <jms-connection-factory>
    <name>%s</name>
    <interface-name>jakarta.jms.ConnectionFactory</interface-name>
    <resource-adapter>%s</resource-adapter>
    <transactional>true</transactional>
  </jms-connection-factory>
</web-app>
