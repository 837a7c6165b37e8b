<?xml version="1.0" encoding="UTF-8"?>
<!-- For WildFly. In this domain, which waybill-wildfly adds, the application's identity store says who a caller is. -->
<jboss-app xmlns="http://www.jboss.com/xml/ns/javaee" version="7.0">
  <security-domain>insurance</security-domain>
</jboss-app>
