<?xml version="1.0" encoding="UTF-8"?>
<module xmlns="urn:jboss:module:1.9" name="dev.waybill.h2">
  <resources>
    <resource-root path="waybill-h2-recovery.jar"/>
    <resource-root path="h2.jar"/>
  </resources>
  <dependencies>
    <module name="java.logging"/>
    <module name="java.management"/>
    <module name="java.naming"/>
    <module name="java.sql"/>
    <module name="java.transaction.xa"/>
  </dependencies>
</module>
