<?xml version="1.0" encoding="UTF-8"?>
<!--
  waybill-ready.war serves nothing. WildFly counts a RAR as deployed before its adapter has started, but this WAR only after.
  An application that waits for it is sure to have its JMS definitions sent to Waybill.
-->
<web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" version="6.0" metadata-complete="true">
  <resource-ref>
    <res-ref-name>jms/waybill</res-ref-name>
    <res-type>jakarta.jms.ConnectionFactory</res-type>
    <lookup-name>java:/jms/waybill</lookup-name>
  </resource-ref>
</web-app>
