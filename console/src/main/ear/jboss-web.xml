<?xml version="1.0" encoding="UTF-8"?>
<!-- The console signs callers in by itself, so the agents' mechanism, which the EAR's domain would run, stays out. -->
<jboss-web xmlns="urn:jboss:jakartaee:1.0" version="15.0">
  <security-domain>waybill-console</security-domain>
</jboss-web>
