<?xml version="1.0" encoding="UTF-8"?>
<!-- Laid over an application: it starts after the adapter, and sees the classes that it and its resource definitions need. -->
<jboss xmlns="urn:jboss:1.0">
  <jboss-deployment-dependencies xmlns="urn:jboss:deployment-dependencies:1.0">
    <dependency name="waybill-ready.war"/>
  </jboss-deployment-dependencies>
  <jboss-deployment-structure xmlns="urn:jboss:deployment-structure:1.3">
    <deployment>
      <dependencies>
        <module name="deployment.waybill.rar" export="true" services="import"/>
      </dependencies>
    </deployment>
  </jboss-deployment-structure>
</jboss>
