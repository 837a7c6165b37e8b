<?xml version="1.0" encoding="UTF-8"?>
<glassfish-web-app>
  <context-root>/waybill</context-root>
</glassfish-web-app>
