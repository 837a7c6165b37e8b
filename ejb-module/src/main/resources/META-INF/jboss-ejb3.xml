<?xml version="1.0" encoding="UTF-8"?>
<!-- For WildFly: binds the MDBs to the adapter inside waybill.ear. -->
<jboss:ejb-jar xmlns:jboss="urn:jboss:jakartaee:1.0" xmlns="https://jakarta.ee/xml/ns/jakartaee"
               xmlns:r="urn:resource-adapter-binding:2.0" xmlns:s="urn:security:2.0" version="4.0">
  <enterprise-beans>
    <session>
      <ejb-name>Start</ejb-name>
      <!-- WildFly would look for a name without a scheme in java:comp/env. -->
      <resource-ref>
        <res-ref-name>jdbc/database</res-ref-name>
        <lookup-name>java:/jdbc/insurance</lookup-name>
      </resource-ref>
    </session>
  </enterprise-beans>
  <assembly-descriptor>
    <r:resource-adapter-binding>
      <ejb-name>*</ejb-name>
      <r:resource-adapter-name>#waybill.rar</r:resource-adapter-name>
    </r:resource-adapter-binding>
    <!-- As the standard has it. WildFly would refuse every caller of a bean that names no role, the MDBs too. -->
    <s:security>
      <ejb-name>*</ejb-name>
      <s:missing-method-permissions-deny-access>false</s:missing-method-permissions-deny-access>
    </s:security>
  </assembly-descriptor>
</jboss:ejb-jar>
