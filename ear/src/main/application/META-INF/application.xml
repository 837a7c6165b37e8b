<?xml version="1.0" encoding="UTF-8"?>
<application xmlns="https://jakarta.ee/xml/ns/jakartaee" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
             xsi:schemaLocation="https://jakarta.ee/xml/ns/jakartaee https://jakarta.ee/xml/ns/jakartaee/application_10.xsd"
             version="10">
  <!-- The EJB jar's descriptor names the adapter as waybill#waybill: the application, then the module. -->
  <application-name>waybill</application-name>

  <!-- No initialize-in-order: it breaks JPA on WildFly, and this is the order that Payara uses anyway. -->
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
  <module>
    <web>
      <web-uri>waybill-console.war</web-uri>
      <context-root>/waybill</context-root>
    </web>
  </module>
</application>
