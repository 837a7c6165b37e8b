<?xml version="1.0" encoding="UTF-8"?>
<!-- For the adapter that is deployed beside this WAR. src/main/ear has the other shape. -->
<web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="https://jakarta.ee/xml/ns/jakartaee https://jakarta.ee/xml/ns/jakartaee/web-app_6_0.xsd"
         version="6.0">
  <default-context-path>/waybill</default-context-path>
  <jms-connection-factory>
    <name>java:app/jms/waybill-console</name>
    <interface-name>jakarta.jms.ConnectionFactory</interface-name>
    <resource-adapter>waybill</resource-adapter>
    <!-- WildFly fails if these three are absent. -->
    <user/>
    <password/>
    <client-id/>
    <transactional>true</transactional>
  </jms-connection-factory>
</web-app>
