<testsuite name="a"><testsuite name="b"><testcase name="t"><flakyFailure><![CDATA[x]]></flakyFailure></testcase></testsuite><testcase name="t" status="notrun"/></testsuite>
