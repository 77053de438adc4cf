"""The measurements of one level, each taken once, with statics and simulation checking each other."""
