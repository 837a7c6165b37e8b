<?xml version="1.0" encoding="UTF-8"?>
<!-- Defines the connection factory on the adapter inside waybill.ear. A WAR ignores this file and has its own definition. -->
<ejb-jar xmlns="https://jakarta.ee/xml/ns/jakartaee" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="https://jakarta.ee/xml/ns/jakartaee https://jakarta.ee/xml/ns/jakartaee/ejb-jar_4_0.xsd"
         version="4.0">
  <enterprise-beans>
    <session>
      <ejb-name>Start</ejb-name>
      <!-- Not in application.xml, where WildFly cannot resolve #waybill. -->
      <jms-connection-factory>
        <name>java:app/jms/insurance</name>
        <interface-name>jakarta.jms.ConnectionFactory</interface-name>
        <resource-adapter>#waybill</resource-adapter>
        <!-- WildFly fails if these three are absent. -->
        <user/>
        <password/>
        <client-id/>
        <!-- The standard's default, but not Payara's: without it a send commits by itself. -->
        <transactional>true</transactional>
        <max-pool-size>128</max-pool-size>
      </jms-connection-factory>
    </session>
  </enterprise-beans>
</ejb-jar>
