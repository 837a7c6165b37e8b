<?xml version="1.0" encoding="UTF-8"?>
<!-- "all", because Payara 6 passes over an "annotated" jar that has an extension. "trim" then keeps only annotated beans. -->
<beans xmlns="https://jakarta.ee/xml/ns/jakartaee" version="4.0" bean-discovery-mode="all">
  <scan>
    <exclude name="io.smallrye.reactive.messaging.providers.metrics.MetricDecorator">
      <if-class-not-available name="org.eclipse.microprofile.metrics.annotation.RegistryType"/>
    </exclude>
    <exclude name="io.smallrye.reactive.messaging.providers.metrics.MicrometerDecorator">
      <if-class-not-available name="io.micrometer.core.instrument.Metrics"/>
    </exclude>
  </scan>
  <trim/>
</beans>
