/** The routes behind HTTP: who is calling, and what one caller may cost the server. */
@NullMarked
package dev.waybill.console.web;

import org.jspecify.annotations.NullMarked;
