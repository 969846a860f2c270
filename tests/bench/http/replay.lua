-- For wrk with one thread: posts each "PATH BODY" line of a file once, then prints how many replies were good and exits.
local requests, answered, good = {}, 0, 0
-- wrk asks for one request to check it, and does not send that one.
local sent = -1

function init(arguments)
    for line in io.lines(arguments[1]) do
        local path, body = line:match("(%S+) (.*)")
        requests[#requests + 1] = wrk.format("POST", path, nil, body)
    end
end

function request()
    sent = sent + 1
    return requests[math.max(sent, 1)] or ""
end

function response(status, _, body)
    answered = answered + 1
    if status == 200 and not body:find('"ignored"', 1, true) then
        good = good + 1
    end
    if answered == #requests then
        print("good replies: " .. good)
        os.exit(0)
    end
end
