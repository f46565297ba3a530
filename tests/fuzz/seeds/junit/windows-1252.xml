<?xml version="1.0" encoding="windows-1252"?><testsuite><testcase name="é€"><error/></testcase></testsuite>
