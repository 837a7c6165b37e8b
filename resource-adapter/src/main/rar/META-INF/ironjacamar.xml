<?xml version="1.0" encoding="UTF-8"?>
<!-- For WildFly, which starts an adapter only if it has a resource. -->
<ironjacamar xmlns="http://www.ironjacamar.org/doc/schema">
  <transaction-support>XATransaction</transaction-support>
  <connection-definitions>
    <!-- With tracking, WildFly would close a connection that is still open when a transaction ends. -->
    <connection-definition class-name="dev.waybill.adapter.WaybillManagedConnectionFactory"
                           jndi-name="java:/jms/waybill" pool-name="waybill" tracking="false">
      <xa-pool>
        <max-pool-size>1000</max-pool-size>
      </xa-pool>
      <!-- WildFly recovers only through a resource that has credentials. These are no account, and Waybill ignores them. -->
      <recovery>
        <recover-credential>
          <user-name>unused</user-name>
          <password>unused</password>
        </recover-credential>
      </recovery>
    </connection-definition>
  </connection-definitions>
</ironjacamar>
