<?xml version="1.0" encoding="UTF-8"?>
<application xmlns="https://jakarta.ee/xml/ns/jakartaee" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
             xsi:schemaLocation="https://jakarta.ee/xml/ns/jakartaee https://jakarta.ee/xml/ns/jakartaee/application_10.xsd"
             version="10">
  <!-- The EJB jar's descriptor names the adapter as waybill#waybill: the application, then the module. -->
  <application-name>waybill</application-name>
  <initialize-in-order>true</initialize-in-order>

  <module>
    <connector>waybill.rar</connector>
  </module>
  <module>
    <ejb>insurance-ejb.jar</ejb>
  </module>
  <module>
    <web>
      <web-uri>insurance.war</web-uri>
      <context-root>/</context-root>
    </web>
  </module>

  <!-- Here rather than in the WAR, whose names are bound only after the EJB jar has started. -->
  <jms-connection-factory>
    <name>java:app/jms/insurance</name>
    <resource-adapter>#waybill</resource-adapter>
    <!-- The standard's default, but not Payara's: without it a send commits by itself. -->
    <transactional>true</transactional>
    <max-pool-size>128</max-pool-size>
  </jms-connection-factory>
</application>
